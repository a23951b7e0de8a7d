<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tabletalk</groupId>
    <artifactId>tabletalk</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>tabletalk-evaluation</artifactId>
  <description>Question suites, scoring, recording and replay, and benchmarks.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tabletalk</groupId>
      <artifactId>tabletalk-bot</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- Only the tests and evaluation.bench may use it: release archives do not contain it. -->
      <groupId>dev.tabletalk</groupId>
      <artifactId>tabletalk-testkit</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- This module depends on all the others, so its jar and lib/ are the whole program. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <overWriteReleases>true</overWriteReleases>
            </configuration>
          </execution>
          <execution>
            <!-- The launcher adds these to the class path of `bench`. -->
            <id>copy-bench-dependencies</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>provided</includeScope>
              <outputDirectory>${project.build.directory}/bench-lib</outputDirectory>
              <overWriteReleases>true</overWriteReleases>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
    <finalName>tabletalk</finalName>
  </build>
</project>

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
  <artifactId>tabletalk-charts</artifactId>
  <description>A chart specification in, a PNG out.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tabletalk</groupId>
      <artifactId>tabletalk-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.knowm.xchart</groupId>
      <artifactId>xchart</artifactId>
      <version>4.0.4</version>
    </dependency>
    <dependency>
      <groupId>com.pngencoder</groupId>
      <artifactId>pngencoder</artifactId>
      <version>0.15.0</version>
    </dependency>
    <dependency>
      <groupId>com.formdev</groupId>
      <artifactId>flatlaf-fonts-inter</artifactId>
      <version>4.1</version>
      <exclusions>
        <exclusion>
          <groupId>com.formdev</groupId>
          <artifactId>flatlaf</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>

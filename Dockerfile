FROM eclipse-temurin:25-jdk AS build
WORKDIR /src
COPY . .
# BuildKit sets TARGETARCH to amd64 or arm64.
ARG TARGETARCH
RUN --mount=type=cache,target=/root/.m2 ./release "linux-$TARGETARCH" || { cat target/build.log; exit 1; }

FROM eclipse-temurin:25-jre
# Noto CJK has the glyphs that the bundled font lacks. curl is for the health check.
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl fontconfig fonts-dejavu-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home --home-dir /var/lib/tabletalk tabletalk
COPY --from=build /src/target/release/tabletalk-*/ /opt/tabletalk/

# A numeric UID, so that Kubernetes can verify runAsNonRoot.
USER 10001
WORKDIR /var/lib/tabletalk
ENV HOME=/var/lib/tabletalk \
    PATH=/opt/tabletalk:$PATH \
    JAVA_OPTS=-XX:MaxRAMPercentage=60 \
    TABLETALK_SERVER_HOST=0.0.0.0
VOLUME /var/lib/tabletalk
EXPOSE 8080
HEALTHCHECK --start-period=60s --timeout=5s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/api/ready"]
ENTRYPOINT ["tabletalk"]
CMD ["serve"]

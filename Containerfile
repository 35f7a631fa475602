# Build the archive first: mvn -Dmaven.test.skip -pl cli -am package
FROM eclipse-temurin:17-jre
ARG VERSION=0.3.0
ADD cli/target/kpart-${VERSION}.tar.gz /opt/
RUN ln -s "/opt/kpart-${VERSION}/bin/kpart" /usr/local/bin/kpart && install -d -o 65534 -g 65534 /work
USER 65534:65534
WORKDIR /work
ENTRYPOINT ["kpart"]

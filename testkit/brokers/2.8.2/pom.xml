<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kpart</groupId>
    <artifactId>kpart-brokers</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>kpart-broker-2.8.2</artifactId>
  <packaging>pom</packaging>

  <!-- The versions that this release came with, in place of those that the root manages. -->
  <properties>
    <kafka.version>2.8.2</kafka.version>
    <jackson.version>2.10.5.20201202</jackson.version>
    <slf4j.version>1.7.30</slf4j.version>
  </properties>
</project>

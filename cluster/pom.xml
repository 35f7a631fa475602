<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kpart</groupId>
    <artifactId>kpart-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>kpart-cluster</artifactId>
  <description>Everything that needs Kafka's classes: scan, find, groups, assignors, migrate, repair.</description>

  <dependencies>
    <dependency>
      <groupId>dev.kpart</groupId>
      <artifactId>kpart-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.kpart</groupId>
      <artifactId>kpart-codecs</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
    </dependency>
    <!-- The broker's assignors. Exclusions here would also strip the sandbox's broker. -->
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-group-coordinator</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-group-coordinator-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.kpart</groupId>
      <artifactId>kpart-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <bannedDependencies>
                  <message>cluster may use core and codecs, but no other kpart module.</message>
                  <excludes>
                    <exclude>dev.kpart:*:*:*:compile</exclude>
                  </excludes>
                  <includes>
                    <include>dev.kpart:kpart-core</include>
                    <include>dev.kpart:kpart-codecs</include>
                  </includes>
                </bannedDependencies>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>

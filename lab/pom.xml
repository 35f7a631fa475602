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

  <artifactId>kpart-lab</artifactId>
  <description>The local web page and its server.</description>

  <dependencies>
    <dependency>
      <groupId>dev.kpart</groupId>
      <artifactId>kpart-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.kpart</groupId>
      <artifactId>kpart-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.kpart</groupId>
      <artifactId>kpart-cluster</artifactId>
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
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.53.0</version>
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
                  <message>lab may use core, codecs, formats and cluster, but no other kpart module.</message>
                  <excludes>
                    <exclude>dev.kpart:*:*:*:compile</exclude>
                  </excludes>
                  <includes>
                    <include>dev.kpart:kpart-core</include>
                    <include>dev.kpart:kpart-codecs</include>
                    <include>dev.kpart:kpart-formats</include>
                    <include>dev.kpart:kpart-cluster</include>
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

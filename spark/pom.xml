<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kpart</groupId>
    <artifactId>kpart-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>kpart-spark</artifactId>
  <description>The audit as a Spark job, and kafka_partition for Spark SQL.</description>

  <properties>
    <spark.version>4.1.2</spark.version>
    <spark-kafka.version>4.1.1</spark-kafka.version>
    <api.package>dev.kpart.spark</api.package>
  </properties>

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
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql-kafka-0-10_2.13</artifactId>
      <version>${spark-kafka.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.kpart</groupId>
      <artifactId>kpart-cluster</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.kpart</groupId>
      <artifactId>kpart-testkit</artifactId>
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
                  <message>spark may use core, codecs and formats, but no other kpart module.</message>
                  <excludes>
                    <exclude>dev.kpart:*:*:*:compile</exclude>
                  </excludes>
                  <includes>
                    <include>dev.kpart:kpart-core</include>
                    <include>dev.kpart:kpart-codecs</include>
                    <include>dev.kpart:kpart-formats</include>
                  </includes>
                </bannedDependencies>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- What spark-submit would pass. -->
          <argLine>
            -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
            --add-opens=java.base/java.lang=ALL-UNNAMED
            --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
            --add-opens=java.base/java.nio=ALL-UNNAMED
            --add-opens=java.base/java.util=ALL-UNNAMED
            --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
            --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
          </argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <!-- Spark brings Jackson. -->
              <artifactSet>
                <includes>
                  <include>dev.kpart:*</include>
                  <include>info.picocli:picocli</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.kpart.spark.internal.AuditJob</mainClass>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

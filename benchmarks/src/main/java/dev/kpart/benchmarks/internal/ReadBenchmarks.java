package dev.kpart.benchmarks.internal;

import dev.kpart.benchmarks.internal.Workload.Shape;
import dev.kpart.sandbox.internal.FixedRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The commands that read a topic or a dump once, each beside its peer. */
record ReadBenchmarks(Stage stage) {
  private static final String OK = "\"verdict\": \"ok\".*";

  void topic(Workload workload, int rounds) throws IOException, InterruptedException {
    String servers = stage.servers(workload);
    String topic = workload.topic();
    stage.race(
        rounds,
        bareConsumer(workload),
        new Contender(
            "wire limit",
            Stage.java(WireLimit.class, servers, topic),
            workload.records() + " offsets"),
        audit(workload),
        skew(workload),
        new Contender(
            "find",
            stage.kpart("find", "customer-00004242", "-b", servers, "-t", topic, "--format", "csv"),
            "(customer-00004242.*){10}"));
  }

  /** Far less and far more than the usual work, which tells a run's fixed cost from a record's. */
  void scale() throws IOException, InterruptedException {
    for (int keys : List.of(10_000, 6_000_000)) {
      Workload workload = new Workload(keys + "-by-10", 12, keys * 10L, keys, 100, Shape.EVEN);
      topic(workload, 3);
      dump(workload, 3, "dump.tsv", "\t", "");
      stage.delete(workload.topic());
    }
  }

  void compressed() throws IOException, InterruptedException {
    for (String codec : List.of("lz4", "zstd")) {
      Workload workload = Workload.usual(codec, 12, Shape.EVEN, codec);
      stage.race(3, bareConsumer(workload), audit(workload), skew(workload));
      stage.delete(workload.topic());
    }
  }

  void registry() throws IOException, InterruptedException {
    Workload avro = Workload.usual("avro", 12, Shape.AVRO_KEYS, "none");
    String schema = "{'type':'record','name':'Key','fields':[{'name':'customer','type':'string'}]}";
    try (FixedRegistry registry = new FixedRegistry(avro.topic() + "-key", List.of(schema))) {
      stage.race(3, audit(Workload.USUAL), onTopic("audit", avro, OK, "-r", registry.url()));
    }
    stage.delete(avro.topic());
  }

  void order() throws IOException, InterruptedException {
    Workload versioned = Workload.usual("versioned", 12, Shape.VERSIONED, "none");
    stage.race(
        3, audit(versioned), onTopic("audit", versioned, OK, "--sequence", "value:/version"));
    stage.delete(versioned.topic());
  }

  void dump() throws IOException, InterruptedException {
    dump(Workload.USUAL, 5, "dump.tsv", "\t", "");
    dump(Workload.USUAL, 5, "dump.csv", ",", "partition,key\n");
  }

  void shapes() throws IOException, InterruptedException {
    for (Workload shape :
        List.of(
            Workload.usual("one-partition", 1, Shape.EVEN, "none"),
            Workload.usual("1000-partitions", 1_000, Shape.EVEN, "none"),
            Workload.usual("one-hot-key", 12, Shape.HOT_KEY, "none"),
            new Workload("1MB-values", 12, 2_000, 2_000, 1_000_000, Shape.EVEN))) {
      stage.race(1, bareConsumer(shape), audit(shape).withEnvironment("KPART_OPTS", "-Xmx512m"));
      stage.delete(shape.topic());
    }
  }

  void memory() throws IOException, InterruptedException {
    stage.race(1, distinctKeys(5_000_000), distinctKeys(50_000_000));
  }

  Contender bareConsumer(Workload workload) {
    return new Contender(
        "bare consumer " + workload.topic(),
        Stage.java(BareConsumer.class, stage.servers(workload), workload.topic()),
        workload.records() + " records");
  }

  Contender audit(Workload workload) {
    return onTopic("audit", workload, OK);
  }

  private Contender skew(Workload workload) {
    return onTopic("skew", workload, "");
  }

  private Contender onTopic(String command, Workload workload, String verdict, String... flags) {
    List<String> line =
        new ArrayList<>(
            stage.kpart(
                command,
                "-b",
                stage.servers(workload),
                "-t",
                workload.topic(),
                "--format",
                "json"));
    line.addAll(List.of(flags));
    return new Contender(
        command + " " + workload.topic() + (flags.length == 0 ? "" : " " + flags[0]),
        line,
        verdict + counts(workload));
  }

  private static String counts(Workload workload) {
    return "\"records\": " + workload.records() + ",\\s+\"keys\": " + workload.keys() + ",";
  }

  private void dump(Workload workload, int rounds, String name, String separator, String header)
      throws IOException, InterruptedException {
    Path path = stage.scratch.resolve(name);
    String file = path.toString();
    Files.writeString(path, header);
    String kcat =
        "kcat -b \"$1\" -C -t \"$4\" -e -q -X queued.min.messages=10000000 -X"
            + " queued.max.messages.kbytes=2000000 -f \"$2\" >> \"$3\" && echo dumped";
    new Contender(
            "kcat",
            List.of(
                "sh",
                "-c",
                kcat,
                "sh",
                stage.servers(workload),
                "%p" + separator + "%k\n",
                file,
                workload.topic()),
            "dumped")
        .run(stage.scratch);
    stage.race(
        rounds,
        new Contender(
            "DuckDB " + name,
            Stage.java(DuckDbGrouping.class, file, separator, String.valueOf(!header.isEmpty())),
            workload.keys() + " keys, 0 split"),
        new Contender(
            "audit -i", stage.kpart("audit", "-i", file, "--format", "json"), counts(workload)),
        new Contender(
            "skew -i", stage.kpart("skew", "-i", file, "--format", "json"), counts(workload)));
    Files.delete(path);
  }

  private Contender distinctKeys(int keys) {
    Workload workload = new Workload(keys + "-keys", 12, keys, keys, 10, Shape.SPLIT);
    return new Contender(
            "audit -Xmx512m " + workload.topic(),
            audit(workload).command(),
            "\"keys\": " + keys + ",.*\"splitKeys\": " + keys / Workload.SPLIT_EVERY + ",")
        .withEnvironment("KPART_OPTS", "-Xmx512m");
  }
}

package dev.kpart.producer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.AppInfoParser;

/**
 * An application that knows nothing of kpart. Given TOPIC NAME=VALUE..., it sends each input line
 * as a key and then one record without a key, and prints its client's version. Its source is run on
 * Java 11 too.
 */
final class PlainProducer {
  private PlainProducer() {}

  public static void main(String[] args) throws Exception {
    Map<String, Object> settings =
        Arrays.stream(args)
            .skip(1)
            .map(setting -> setting.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      List<Future<RecordMetadata>> sent = new ArrayList<>();
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .forEach(key -> sent.add(producer.send(new ProducerRecord<>(args[0], key, "v"))));
      sent.add(producer.send(new ProducerRecord<>(args[0], "v")));
      for (Future<RecordMetadata> result : sent) {
        result.get();
      }
    }
    System.out.print(AppInfoParser.getVersion());
  }
}

package dev.kpart.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.Words;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.TraceFields;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What some records have in common that tells who wrote them.
 *
 * @param header one that nearly all of them have, and most other records do not
 * @param producerIds the commonest first; empty if they have none
 */
record Suspect(RecordView.@Nullable Header header, List<Long> producerIds, ClientHint client) {
  /** A header that fewer records share may be the id of one trace. */
  private static final int FEWEST_WITH_A_HEADER = 3;

  static Suspect of(Collection<KeptRecord> records, Collection<KeptRecord> others) {
    RecordView.Header telltale =
        commonestFirst(records.stream().flatMap(record -> record.headers().stream()))
            .filter(
                header ->
                    !TraceFields.isName(header.name().text())
                        && !TraceFields.isValue(requireNonNull(header.value())))
            .filter(
                header ->
                    having(header, records) >= Math.max(FEWEST_WITH_A_HEADER, 0.9 * records.size()))
            .filter(header -> 2 * having(header, others) <= others.size())
            .findFirst()
            .orElse(null);
    return new Suspect(
        telltale,
        commonestFirst(records.stream().map(KeptRecord::producerId))
            .filter(id -> id != RecordView.NO_PRODUCER)
            .toList(),
        commonestFirst(records.stream().map(KeptRecord::client))
            .findFirst()
            .orElse(ClientHint.NONE));
  }

  /** Ends a sentence such as "They come from". */
  String name() {
    return (header == null
            ? ""
            : "the service with header " + header.name() + "=" + header.value() + ", as ")
        + (producerIds.isEmpty()
            ? "a producer without a producer id"
            : (producerIds.size() == 1 ? "producer " : "producers ") + Words.list(producerIds, 3))
        + (client.clients() == null ? "." : " (" + client.clients() + ").");
  }

  private static long having(RecordView.Header header, Collection<KeptRecord> records) {
    return records.stream().filter(record -> record.headers().contains(header)).count();
  }

  private static <T> Stream<T> commonestFirst(Stream<T> items) {
    return items
        .collect(Collectors.groupingBy(item -> item, LinkedHashMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(Map.Entry::getKey);
  }
}

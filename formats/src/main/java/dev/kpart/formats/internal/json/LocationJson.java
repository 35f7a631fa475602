package dev.kpart.formats.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Placement;
import dev.kpart.Scheme;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.locate.KeyVersion;
import dev.kpart.internal.locate.Location;
import dev.kpart.internal.locate.LocationPrinter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Placements as one JSON object, written as they come and without the data binder.
 *
 * <dl>
 *   <dt>{@code placements[]}
 *   <dd>one for each key and scheme, in the order given, with the fields below
 *   <dt>{@code key}, {@code scheme}, {@code partitions}
 *   <dd>what was asked
 *   <dt>{@code hash}
 *   <dd>the hash, as a signed 32-bit number
 *   <dt>{@code partition}
 *   <dd>the answer; null where the client picks at random
 *   <dt>{@code agreesWithJava}
 *   <dd>whether Java's producer picks the same partition
 *   <dt>{@code schemaId}, {@code subject}, {@code version}, {@code latest}, {@code type}
 *   <dd>with a registry, the version that encoded the key, and the message if several fit
 *   <dt>{@code hashFunction}, {@code signRule}, {@code masked}, {@code formula}
 *   <dd>the steps from the key to its partition, with {@code --explain}
 *   <dt>{@code findings[]}
 *   <dd>beside the placements, the settings that make differing schemes agree
 * </dl>
 */
public final class LocationJson implements LocationPrinter {
  private final JsonGenerator json;
  private final boolean explain;
  private @Nullable Finding advice;

  public LocationJson(PrintWriter out, boolean explain, @Nullable ClusterStamp stamp) {
    this.explain = explain;
    try {
      json = JsonOutput.open(out).disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);
      json.writeStartObject();
      if (stamp != null) {
        json.writeObjectFieldStart("cluster");
        json.writeStringField("id", stamp.cluster().id());
        json.writeStringField("bootstrap", stamp.cluster().bootstrap());
        json.writeEndObject();
        json.writeStringField("time", stamp.time().toString());
      }
      json.writeArrayFieldStart("placements");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void print(Location location) {
    try {
      for (Placement placement : location.placements()) {
        start(location.key(), placement.scheme(), location.partitions());
        json.writeNumberField("hash", placement.hash());
        json.writeObjectField("partition", placement.partition());
        json.writeBooleanField("agreesWithJava", location.agreesWithJava(placement));
        if (location.version() != null) {
          write(location.version());
        }
        if (explain) {
          json.writeStringField("hashFunction", placement.hashFunction());
          json.writeStringField("signRule", placement.signRule());
          json.writeNumberField("masked", placement.masked());
          json.writeStringField("formula", placement.formula());
        }
        json.writeEndObject();
      }
      json.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void printNullKey(List<Scheme> schemes, int partitions) {
    try {
      for (Scheme scheme : schemes) {
        start(null, scheme, partitions);
        json.writeNullField("hash");
        json.writeNullField("partition");
        json.writeNullField("agreesWithJava");
        json.writeEndObject();
      }
      json.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean printAdvice(Finding given) {
    advice = given;
    return true;
  }

  @Override
  public void finish() {
    try {
      json.writeEndArray();
      if (advice != null) {
        json.writeArrayFieldStart("findings");
        json.writeStartObject();
        json.writeStringField("code", advice.code());
        json.writeStringField("severity", Words.of(advice.severity()));
        json.writeStringField("message", advice.message());
        json.writeStringField("fix", advice.fix());
        json.writeStringField("subject", advice.subject());
        json.writeEndObject();
        json.writeEndArray();
      }
      json.writeEndObject();
      json.writeRaw('\n');
      json.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(KeyVersion key) throws IOException {
    RegisteredSchema.Version version = key.version();
    json.writeNumberField("schemaId", key.schemaId());
    json.writeStringField("subject", version == null ? null : version.subject());
    json.writeObjectField("version", version == null ? null : version.number());
    json.writeBooleanField("latest", key.latest());
    if (key.type() != null) {
      json.writeStringField("type", key.type());
    }
  }

  private void start(@Nullable Key key, Scheme scheme, int partitions) throws IOException {
    json.writeStartObject();
    json.writeStringField("key", key == null ? null : key.text());
    json.writeStringField("keyHex", key == null ? null : key.hex());
    if (key != null && key.decoded() != null) {
      json.writeStringField("decodedKey", key.decoded());
    }
    json.writeStringField("scheme", scheme.name());
    json.writeNumberField("partitions", partitions);
  }
}

package dev.kpart.formats.internal.csv;

import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.GrowthReport.MovedKey;
import dev.kpart.plan.GrowthReport.Pair;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;

/** Growth as CSV. */
public final class GrowthCsv {
  private GrowthCsv() {}

  /** Writes the matrix if there is one, else the routes, or without keys the expected share. */
  public static void write(GrowthReport report, Writer out) {
    if (report.matrix().isEmpty() && !report.moves().isEmpty()) {
      Csv csv = new Csv(out, "fromPartition", "toPartition", "keys", "records");
      report.moves().forEach(move -> csv.row(move.from(), move.to(), move.keys(), move.records()));
      return;
    }
    Csv csv = new Csv(out, "from", "to", "movedKeys", "expectedShare");
    Pair only = new Pair(report.from(), report.to(), report.movedKeys(), report.expectedShare());
    for (Pair pair : report.matrix().isEmpty() ? List.of(only) : report.matrix()) {
      csv.row(pair.from(), pair.to(), pair.movedKeys(), pair.expectedShare());
    }
  }

  /** Starts the file of --keys-out, and returns what writes each key to it. */
  public static Consumer<MovedKey> movedKeys(Writer out, boolean decodesKeys) {
    Csv csv = new Csv(out, decodesKeys, "key", "keyHex", "from", "to", "records");
    return moved -> csv.row(moved.key(), moved.from(), moved.to(), moved.records());
  }
}

package dev.kpart.cli.internal;

import dev.kpart.Key;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.ProfileList;
import dev.kpart.internal.Prose;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.capacity.FiguresReport;
import dev.kpart.internal.check.CheckReport;
import dev.kpart.internal.copartition.CopartitionReport;
import dev.kpart.internal.find.FindReport;
import dev.kpart.internal.find.TopicsSearched;
import dev.kpart.internal.lag.GroupsReport;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.internal.locate.ClientsReport;
import dev.kpart.internal.migrate.MigrationReport;
import dev.kpart.internal.repair.RepairReport;
import dev.kpart.internal.skew.KeyComparison;
import dev.kpart.internal.unkeyed.AllProducers;
import dev.kpart.internal.vectors.Vectors;
import dev.kpart.internal.watch.WatchEvent;
import dev.kpart.plan.AssignReport;
import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.SkewReport;
import dev.kpart.plan.UnkeyedReport;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON fields that a report's record declares, also those that only a rare state prints. */
final class ReportFields {
  /** What a command prints as JSON. Words after the command's name say when. */
  record Report(String commandLine, Class<?> type) {
    String command() {
      return commandLine.split(" ", -1)[0];
    }
  }

  static final List<Report> REPORTS =
      List.of(
          new Report("audit", AuditReport.class),
          new Report("find", FindReport.class),
          new Report("find -t REGEX", TopicsSearched.class),
          new Report("lag", LagReport.class),
          new Report("lag --all-groups", GroupsReport.class),
          new Report("skew", SkewReport.class),
          new Report("skew with several key columns", KeyComparison.class),
          new Report("skew on offsets or sizes", FiguresReport.class),
          new Report("copartition", CopartitionReport.class),
          new Report("check", CheckReport.class),
          new Report("watch", WatchEvent.class),
          new Report("grow", GrowthReport.class),
          new Report("migrate", MigrationReport.class),
          new Report("repair", RepairReport.class),
          new Report("profiles", ProfileList.class),
          new Report("assign", AssignReport.class),
          new Report("unkeyed", UnkeyedReport.class),
          new Report("unkeyed --producer all", AllProducers.class),
          new Report("clients", ClientsReport.class),
          new Report("vectors", Vectors.class));

  private ReportFields() {}

  /** Notes the types of each field under its path, which starts with the prefix. */
  static void collect(String prefix, Class<?> report, Map<String, Set<String>> types) {
    for (RecordComponent component : report.getRecordComponents()) {
      collect(prefix + component.getName(), component.getAnnotatedType(), types);
    }
  }

  private static void collect(String path, AnnotatedType type, Map<String, Set<String>> types) {
    Class<?> raw =
        (Class<?>)
            (type.getType() instanceof ParameterizedType generic
                ? generic.getRawType()
                : type.getType());
    boolean nullable = type.isAnnotationPresent(Nullable.class);
    if (raw == Key.class && path.endsWith("[]")) {
      note(path, "object", nullable, types);
      collect(path + ".key", type, types);
    } else if (raw == Key.class) {
      note(path, "string", nullable, types);
      note(path + "Hex", "string", false, types);
    } else if (raw.isRecord() && raw != Prose.class && !NextStep.class.isAssignableFrom(raw)) {
      note(path, "object", nullable, types);
      collect(path + ".", raw, types);
    } else if (type instanceof AnnotatedParameterizedType generic) {
      boolean isArray = Collection.class.isAssignableFrom(raw);
      note(path, isArray ? "array" : "object", nullable, types);
      collect(
          path + (isArray ? "[]" : ".*"),
          generic.getAnnotatedActualTypeArguments()[isArray ? 0 : 1],
          types);
    } else {
      String scalar =
          switch (raw.getSimpleName()) {
            case "int", "long", "short", "Integer", "Long" -> "integer";
            case "double", "Double" -> "number";
            case "boolean", "Boolean" -> "boolean";
            default -> "string";
          };
      note(path, scalar, nullable, types);
    }
  }

  private static void note(
      String path, String type, boolean nullable, Map<String, Set<String>> types) {
    Set<String> seen = types.computeIfAbsent(path, unused -> new LinkedHashSet<>());
    seen.add(type);
    if (nullable) {
      seen.add("null");
    }
  }
}

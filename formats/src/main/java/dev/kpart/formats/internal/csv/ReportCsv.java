package dev.kpart.formats.internal.csv;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.audit.OrderCheck;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.ProfileList;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.capacity.FiguresReport;
import dev.kpart.internal.check.CheckReport;
import dev.kpart.internal.copartition.CopartitionReport;
import dev.kpart.internal.find.FindReport;
import dev.kpart.internal.find.FindReport.Found;
import dev.kpart.internal.find.TopicsSearched;
import dev.kpart.internal.lag.GroupsReport;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.internal.locate.ClientsReport;
import dev.kpart.internal.migrate.MigrationReport;
import dev.kpart.internal.repair.RepairReport;
import dev.kpart.internal.skew.KeyComparison;
import dev.kpart.internal.unkeyed.AllProducers;
import dev.kpart.internal.vectors.Vectors;
import dev.kpart.plan.AssignReport;
import dev.kpart.plan.AssignReport.Member;
import dev.kpart.plan.AssignReport.Outcome;
import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.SkewReport;
import dev.kpart.plan.UnkeyedReport;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table that each report is as CSV. Scripts rely on the columns, so new ones go last. */
public final class ReportCsv {
  private static final String LOAD = "partition,records,keys,bytes";

  private ReportCsv() {}

  public static void write(AuditReport report, Writer out) {
    Csv csv =
        new Csv(
            out,
            "topic,verdict,partitions,records,keys,nullKeys,splitKeys,unexplainedKeys,"
                + "lookalikeKeys,zombieKeys,writers,findings,outOfOrderRecords,repeatedRecords,"
                + "missingRecords,orderCause,owner");
    for (TopicAudit t : report.topics()) {
      OrderCheck order = t.order();
      csv.row(
          t.topic(),
          t.verdict(),
          t.partitions(),
          t.records(),
          t.keys(),
          t.nullKeys(),
          t.splitKeys(),
          t.unexplainedKeys(),
          t.lookalikeKeys(),
          t.zombieKeys(),
          t.writers().stream()
              .map(one -> one.scheme() + ":" + one.partitions())
              .collect(joining(" ")),
          t.findings().stream().map(Finding::code).distinct().collect(joining(" ")),
          order == null ? null : Long.valueOf(order.outOfOrderRecords()),
          order == null ? null : order.repeatedRecords(),
          order == null ? null : order.missingRecords(),
          order == null ? null : order.cause(),
          t.owner());
    }
  }

  /** A row for each topic and each group. */
  public static void write(CheckReport report, Writer out) {
    Csv csv =
        new Csv(out, "topic,group,verdict,partitions,records,findings,accepted,sampled,owner");
    for (CheckReport.Topic t : report.topics()) {
      csv.row(
          t.topic(),
          null,
          t.verdict(),
          t.partitions(),
          t.records(),
          String.join(" ", t.newCodes()),
          String.join(" ", t.acceptedCodes()),
          t.sampled(),
          t.owner());
    }
    for (CheckReport.Group g : report.groups()) {
      csv.row(
          null,
          g.group(),
          g.verdict(),
          null,
          null,
          String.join(" ", g.newCodes()),
          String.join(" ", g.acceptedCodes()),
          null,
          null);
    }
  }

  public static void write(CopartitionReport report, Writer out) {
    new Csv(out, "first,second,verdict,sharedKeys,mismatchedKeys,lookalikeKeys,findings")
        .row(
            report.topics().get(0),
            report.topics().get(1),
            report.verdict(),
            report.sharedKeys(),
            report.mismatchedKeys(),
            report.lookalikeKeys(),
            report.findings().stream().map(Finding::code).collect(joining(" ")));
  }

  public static void write(FindReport report, Writer out) {
    write(new TopicsSearched(List.of(report), List.of()), out);
  }

  public static void write(TopicsSearched found, Writer out) {
    Csv csv =
        new Csv(
            out,
            found.topics().stream()
                .flatMap(report -> report.records().stream())
                .anyMatch(record -> record.key() != null && record.key().decoded() != null),
            "partition,offset,timestamp,key,keyHex,value,valueHex,headers,producerId,misplaced,"
                + "sequence,order,topic");
    for (FindReport report : found.topics()) {
      for (Found record : report.records()) {
        csv.row(
            record.partition(),
            record.offset(),
            record.timestamp(),
            requireNonNullElse(record.key(), Key.of("")),
            record.value(),
            record.valueHex(),
            record.headers().stream()
                .map(h -> h.key() + (h.value() == null ? "" : "=" + h.value()))
                .collect(joining(",")),
            record.producerId(),
            record.misplaced(),
            record.sequence(),
            record.order(),
            report.topic());
      }
    }
  }

  public static void write(SkewReport report, Writer out) {
    Csv.table(out, LOAD, report.load());
  }

  public static void write(FiguresReport report, Writer out) {
    Csv csv = new Csv(out, LOAD);
    report.load().forEach(load -> csv.row(load.partition(), load.records(), null, load.bytes()));
  }

  public static void write(KeyComparison comparison, Writer out) {
    Csv csv = new Csv(out, "keyColumn,keys,busiestShare,floorShare,empty,cause");
    for (KeyComparison.Candidate candidate : comparison.candidates()) {
      SkewReport skew = candidate.skew();
      csv.row(
          candidate.keyColumn(),
          skew.keys(),
          skew.busiestShare(),
          skew.floorShare(),
          skew.emptyPartitions().size(),
          skew.cause());
    }
  }

  public static void write(LagReport report, Writer out) {
    Csv.table(
        out,
        "topic,partition,state,member,memberId,offset,lag,inRate,outRate,secondsBehind,lostRecords",
        report.partitions());
  }

  public static void write(GroupsReport report, Writer out) {
    Csv csv =
        new Csv(out, "group,cause,members,lag,secondsBehind,lostRecords,rebalances,inRate,outRate");
    for (LagReport g : report.groups()) {
      csv.row(
          g.group(),
          g.cause(),
          g.members().size(),
          g.lag(),
          g.secondsBehind(),
          g.lostRecords(),
          g.rebalances(),
          g.inRate(),
          g.outRate());
    }
  }

  /** The matrix if there is one, else the routes, or without keys the expected share. */
  public static void write(GrowthReport report, Writer out) {
    if (report.matrix().isEmpty() && !report.moves().isEmpty()) {
      Csv csv = new Csv(out, "fromPartition,toPartition,keys,records");
      report.moves().forEach(move -> csv.row(move.from(), move.to(), move.keys(), move.records()));
    } else {
      Csv.table(
          out,
          "from,to,movedKeys,expectedShare",
          report.matrix().isEmpty() ? List.of(report) : report.matrix());
    }
  }

  /** A row for each group, or one with no group if none was named. */
  public static void write(MigrationReport report, Writer out) {
    Csv csv =
        new Csv(out, "stage,topic,toTopic,records,verified,doubtfulKeys,group,unread,replays");
    List<MigrationReport.@Nullable Group> groups =
        report.groups().isEmpty()
            ? Collections.singletonList(null)
            : new ArrayList<>(report.groups());
    for (MigrationReport.Group group : groups) {
      csv.row(
          report.stage(),
          report.topic(),
          report.toTopic(),
          report.records(),
          report.verified(),
          report.doubtfulKeys(),
          group == null ? null : group.group(),
          group == null ? null : group.unread(),
          group == null ? null : group.replays());
    }
  }

  public static void write(RepairReport report, Writer out) {
    Csv.table(
        out,
        "topic,executed,tombstones,repairedKeys,doubtfulKeys,staleTwins,recreatedKeys",
        List.of(report));
  }

  /** A row for each partition or idle member, at the start (step 0) and after each step. */
  public static void write(AssignReport report, Writer out) {
    Csv csv = new Csv(out, "assignor,step,event,member,partition");
    for (Outcome outcome : report.assignors()) {
      for (int step = 0; step <= outcome.steps().size(); step++) {
        String event = step == 0 ? "start" : outcome.steps().get(step - 1).event();
        for (Member member :
            step == 0 ? outcome.members() : outcome.steps().get(step - 1).members()) {
          for (String partition :
              member.partitions().isEmpty() ? List.of("") : member.partitions()) {
            csv.row(outcome.assignor(), step, event, member.member(), partition);
          }
        }
      }
    }
  }

  public static void write(UnkeyedReport report, Writer out) {
    Csv.table(out, "partition,records", report.load());
  }

  public static void write(AllProducers all, Writer out) {
    Csv csv = new Csv(out, "producer,partition,records");
    for (UnkeyedReport report : all.producers()) {
      report.load().forEach(load -> csv.row(report.producer(), load.partition(), load.records()));
    }
  }

  public static void write(ClientsReport table, Writer out) {
    Csv.table(
        out, "name,library,version,setting,scheme,nullKey,fix,evidence,note", table.clients());
  }

  public static void write(ProfileList list, Writer out) {
    Csv.table(
        out, "name,selected,bootstrap,protocol,mechanism,schemaRegistry,problem", list.profiles());
  }

  public static void write(Vectors vectors, Writer out) {
    Csv.table(out, "key,keyHex,partitions,hash,partition,tests", vectors.vectors());
  }
}

package dev.kpart.formats.internal.xml;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.Words;
import dev.kpart.internal.check.CheckReport;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.ReadCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** A check as JUnit's XML, in which a CI server shows each topic and group as a test. */
public final class CheckJunit {
  /**
   * One test.
   *
   * @param outcome failure, error or skipped; null if it passed
   */
  private record Case(
      String kind, String name, @Nullable String outcome, String message, String details) {}

  private CheckJunit() {}

  public static void write(CheckReport report, ClusterStamp stamp, Writer out) {
    List<Case> cases = new ArrayList<>();
    for (CheckReport.Topic topic : report.topics()) {
      cases.add(of("topics", topic, topic.summary(), topic.owner()));
    }
    for (CheckReport.Group group : report.groups()) {
      cases.add(of("groups", group, "cause: " + Words.of(group.cause()), null));
    }
    report.findings().stream()
        .filter(ReadCode.UNREADABLE::is)
        .forEach(
            unread ->
                cases.add(
                    new Case(
                        "cluster",
                        requireNonNullElse(unread.subject(), "cluster"),
                        "error",
                        unread.message(),
                        unread.message())));
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
      xml.writeStartDocument("UTF-8", "1.0");
      start(xml, 0, "testsuites");
      start(xml, 1, "testsuite");
      xml.writeAttribute("name", "kpart check");
      xml.writeAttribute("tests", "" + cases.size());
      xml.writeAttribute("failures", count(cases, "failure"));
      xml.writeAttribute("errors", count(cases, "error"));
      xml.writeAttribute("skipped", count(cases, "skipped"));
      xml.writeAttribute("time", "0");
      xml.writeAttribute("timestamp", stamp.time().toString().replace("Z", ""));
      for (Case one : cases) {
        write(one, xml);
      }
      start(xml, 2, "system-out");
      xml.writeCharacters(
          printable(
              Stream.concat(
                      Stream.of(report.summary() + ".", stamp.sentence()),
                      report.findings().stream().map(note -> note.code() + ": " + note.message()))
                  .collect(Collectors.joining("\n"))));
      xml.writeEndDocument();
      xml.writeCharacters("\n");
      xml.flush();
    } catch (XMLStreamException e) {
      throw new UncheckedIOException(new IOException(e));
    }
  }

  private static Case of(
      String kind, CheckReport.Part part, String summary, @Nullable String owner) {
    List<String> lines = new ArrayList<>(List.of(summary));
    if (owner != null) {
      lines.add("OWNER " + owner);
    }
    for (CheckReport.Item item : part.findings()) {
      lines.add(
          (item.accepted() ? "ACCEPTED" : Label.of(item.severity()).word())
              + " "
              + item.code()
              + ": "
              + item.message());
      if (item.needsAttention() && item.fix() != null) {
        lines.add("FIX " + item.fix());
      }
    }
    part.needingAttention().stream()
        .map(CheckReport.Item::next)
        .distinct()
        .forEach(next -> lines.add("NEXT " + next));
    String outcome =
        switch (part.verdict()) {
          case PROBLEMS -> "failure";
          case INCONCLUSIVE -> part.isUnreadable() ? "error" : "skipped";
          case OK -> null;
        };
    String codes = String.join(", ", part.newCodes());
    return new Case(
        kind,
        part.name(),
        outcome,
        codes.isEmpty() ? summary : codes + ": " + summary,
        String.join("\n", lines));
  }

  private static void write(Case one, XMLStreamWriter xml) throws XMLStreamException {
    start(xml, 2, "testcase");
    xml.writeAttribute("classname", "kpart." + one.kind);
    xml.writeAttribute("name", Words.escape(one.name));
    xml.writeAttribute("time", "0");
    start(xml, 3, requireNonNullElse(one.outcome, "system-out"));
    if (one.outcome != null) {
      xml.writeAttribute("message", printable(one.message));
    }
    xml.writeCharacters(printable(one.details));
    xml.writeEndElement();
    xml.writeEndElement();
  }

  private static void start(XMLStreamWriter xml, int depth, String name) throws XMLStreamException {
    xml.writeCharacters("\n" + "  ".repeat(depth));
    xml.writeStartElement(name);
  }

  private static String count(List<Case> cases, String outcome) {
    return "" + cases.stream().filter(one -> outcome.equals(one.outcome)).count();
  }

  /** XML has no way to write most control characters. */
  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}&&[^\\n]]", "?");
  }
}

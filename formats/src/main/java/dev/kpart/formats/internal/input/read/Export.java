package dev.kpart.formats.internal.input.read;

import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.InputCode;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A tool whose output kpart reads, and how that output differs from the records.
 *
 * @param caveat what else its reader should know, in whole sentences; or empty
 */
public record Export(String tool, Set<Trait> traits, CharSequence caveat) {
  public enum Trait {
    /** Keys, values and headers are their exact bytes in hex. */
    HEX,
    /** Keys and values are in Base64, unless the user had them decoded. */
    BASE64,
    BASE64_HEADERS,
    /** An empty key is printed as a null one is. */
    EMPTY_KEY_IS_NULL,
    /** A tombstone is printed as an empty value is. */
    NO_TOMBSTONES,
    /** Only a # ends the key, which may hold one too. A null key is printed as nothing. */
    SEPARATED_BY_HASH,
    /** The tool parses JSON keys, and holds their numbers as doubles. */
    ROUNDS_NUMBERS
  }

  public static Export of(String tool, CharSequence caveat, Trait... traits) {
    return new Export(tool, Set.of(traits), caveat);
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** Says how the input was read, and what cannot be told from it. */
  public void describe(ReadCounts seen, SourceBuilder source) {
    source.hasColumnsSeen();
    if (seen.any(Oddity.SHOWN_AS_TEXT)) {
      source.keysArePrinted();
    }
    List<String> lost = new ArrayList<>();
    List<String> unknown = new ArrayList<>();
    if (is(Trait.NO_TOMBSTONES) || !source.has(Source.Column.VALUE)) {
      lost.add("tombstones");
    }
    if (!source.has(Source.Column.TIME)) {
      lost.add("times");
    }
    if (!lost.isEmpty()) {
      unknown.add("whether a deleted key can come back");
    }
    if (!source.has(Source.Column.OFFSET)) {
      lost.add("offsets");
    }
    if (!source.has(Source.Column.TIME) || !source.has(Source.Column.OFFSET)) {
      unknown.add("from which offsets the order is right again");
    }
    List<String> sentences = new ArrayList<>(List.of("Read in the layout of " + tool + "."));
    if (!lost.isEmpty()) {
      sentences.add(
          "This file has lost the %s, so it cannot tell %s."
              .formatted(Words.list(lost), String.join(", or ", unknown)));
    }
    if (source.isPrinted()) {
      sentences.add("Keys are shown as text, so the bytes of a binary key may be lost.");
    }

    source.note(
        InputCode.EXPORT_LAYOUT.info(
            Prose.of("%s%s%s", String.join(" ", sentences), caveat.isEmpty() ? "" : " ", caveat),
            lost.isEmpty() ? null : SourceBuilder.BETTER_DUMP));
    source.maybeNull("a key that is empty or reads null", SourceBuilder.BETTER_DUMP);
    if (!seen.hasKeys()) {
      source.note(
          InputCode.UNREADABLE_KEYS.warning(
              "No record shows a key: either the topic has none, or the export left them out.",
              SourceBuilder.BETTER_DUMP));
    }
  }
}

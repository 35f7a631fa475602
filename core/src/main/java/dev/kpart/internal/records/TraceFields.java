package dev.kpart.internal.records;

import dev.kpart.Key;
import java.util.regex.Pattern;

/** Tells the fields that name one request or one moment, and so never a service. */
public final class TraceFields {
  private static final Pattern NAME =
      Pattern.compile(
          "(?i)trace|span|correlation|(request|message|event)[-_.]?id|time|date(?<!update)|(^|[:_.-])(b3|ts|at|uuid|ce.id)$");
  private static final Pattern VALUE =
      Pattern.compile(
          "(?i)\\p{XDigit}{16}|\\p{XDigit}{8}-\\p{XDigit}{4}-|^\\d{10}|\\d{4}-\\d\\d-\\d\\d");

  private TraceFields() {}

  public static boolean isName(String name) {
    return NAME.matcher(name).find();
  }

  public static boolean isValue(Key value) {
    return VALUE.matcher(value.text()).find();
  }
}

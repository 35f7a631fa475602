package dev.kpart.internal.keys;

/** How two spellings of one logical key differ, the surest first. */
public enum KeyDifference {
  SCHEMA_CHANGED,
  JSON_ENVELOPE,
  JSON_FIELD_ORDER,
  JSON_SPACING,
  QUOTES,
  SCHEMAS_SIDE_BY_SIDE,
  SPACES,
  CASE;

  /** Returns whether such spellings are surely one key, and not perhaps two. */
  public boolean isCertain() {
    return compareTo(SCHEMAS_SIDE_BY_SIDE) < 0;
  }
}

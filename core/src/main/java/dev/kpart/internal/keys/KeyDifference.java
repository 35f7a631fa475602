package dev.kpart.internal.keys;

/** How two spellings of one logical key differ, the surest first. */
public enum KeyDifference {
  SCHEMA_CHANGED,
  /** One has a schema id before it, and the other has it in a header or not at all. */
  SCHEMA_PREFIX,
  /** One is Avro, Protobuf or JSON Schema, and the other is text or another of the three. */
  SERIALIZER,
  /** One has Apicurio 2's eight bytes of id, and the other four. */
  ID_LENGTH,
  PROTOBUF_FIELD_ORDER,
  /** One has the index of its message before the fields, and the other does not. */
  PROTOBUF_MESSAGE_INDEX,
  /** An int or a long in both byte orders, or a UUID in .NET's too. */
  BYTE_ORDER,
  JSON_ENVELOPE,
  /** The schema within Connect's envelope has another name, or differs otherwise. */
  ENVELOPE_SCHEMA,
  CONNECT_STRUCT,
  /** One is an object of one field, and the other is that field's value. */
  WRAPPED_VALUE,
  /** One leaves out a field that the other has as null, or with its default. */
  OMITTED_FIELD,
  JSON_FIELD_ORDER,
  JSON_SPACING,
  QUOTES,
  /** The schemas may be versions of one type, or be two types. */
  SCHEMAS_SIDE_BY_SIDE,
  ENVELOPES_SIDE_BY_SIDE,
  SPACES,
  CASE;

  /** Returns whether such spellings are surely one key, and not perhaps two. */
  public boolean isCertain() {
    return compareTo(SCHEMAS_SIDE_BY_SIDE) < 0;
  }

  /** Returns whether a migration can write one such spelling as the other. */
  public boolean canBeMerged() {
    return isCertain() && this != BYTE_ORDER && this != PROTOBUF_MESSAGE_INDEX;
  }

  /** Returns what this amounts to if one spelling is seen to have taken over from the other. */
  public KeyDifference inSuccession() {
    return this == SCHEMAS_SIDE_BY_SIDE
        ? SCHEMA_CHANGED
        : this == ENVELOPES_SIDE_BY_SIDE ? ENVELOPE_SCHEMA : this;
  }
}

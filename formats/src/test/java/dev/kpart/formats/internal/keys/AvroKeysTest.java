package dev.kpart.formats.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.internal.BadInputException;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Expected bytes are the examples of the Avro specification, and keys from testdata/dumps. */
class AvroKeysTest {
  private static final Map<String, String> RECORDS =
      Map.of(
          "ID", "{'type':'record','name':'Id','fields':[{'name':'id','type':'long'}]}",
          "PAIR",
              "{'type':'record','name':'test','fields':[{'name':'a','type':'long'},{'name':'b','type':'string'}]}");

  private static String hex(String schema, Integer id, String key) {
    String json = RECORDS.getOrDefault(schema, schema).replace('\'', '"');
    return HexFormat.of().formatHex(SchemaKeys.avro(json, id).encode(key.replace('\'', '"')));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'long'                          | 41 | 4242               | 0000000029a442
          'long'                          | 57 | 4242               | 0000000039a442
          ID                              | 41 | 4242               | 0000000029a442
          ID                              | 41 | {'id': 4242}       | 0000000029a442
          'int'                           |    | -64                | 7f
          'long'                          |    | 64                 | 8001
          'string'                        |    | foo                | 06666f6f
          'string'                        |    | 42                 | 043432
          PAIR                            |    | {'a':27,'b':'foo'} | 3606666f6f
          PAIR                            |    | {'b':'foo','a':27} | 3606666f6f
          ['null','string']               |    | a                  | 020261
          ['null','string']               |    | {'string':'a'}     | 020261
          {'type':'array','items':'long'} |    | [3,27]             | 04063600
          """)
  void encodesAsAvroSpecifies(String schema, Integer id, String key, String expected) {
    assertThat(hex(schema, id, key)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'long' | abc
          'long' | 1.5
          'long' | 1 2
          'long' | ``
          'int'  | 3000000000
          PAIR   | 27
          PAIR   | {'a':27}
          ID     | {'id':1,'other':2}
          """)
  void refusesAKeyThatWouldBecomeAnother(String schema, String key) {
    assertThatThrownBy(() -> hex(schema, 1, key))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("does not fit the Avro schema");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "long", "{'type':'nothing'}"})
  void refusesWhatIsNoSchema(String schema) {
    assertThatThrownBy(() -> hex(schema, 1, "1"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("not an Avro schema");
  }
}

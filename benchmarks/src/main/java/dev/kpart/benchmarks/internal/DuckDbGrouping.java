package dev.kpart.benchmarks.internal;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * The peer of {@code audit -i} and {@code skew -i}: groups a dump by key. Takes FILE SEPARATOR
 * HAS_HEADER.
 */
public final class DuckDbGrouping {
  private static final String QUERY =
      """
      select count(*), count(*) filter (where split), max(records) from (
        select count(*) as records, min(p) <> max(p) as split
        from read_csv(?, delim = ?, header = ?, quote = '', columns = {'p': 'INTEGER', 'k': 'VARCHAR'})
        group by k)
      """;

  private DuckDbGrouping() {}

  public static void main(String[] args) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        PreparedStatement query = duckDb.prepareStatement(QUERY)) {
      query.setString(1, args[0]);
      query.setString(2, args[1]);
      query.setBoolean(3, Boolean.parseBoolean(args[2]));
      try (ResultSet result = query.executeQuery()) {
        result.next();
        System.out.println(
            result.getLong(1)
                + " keys, "
                + result.getLong(2)
                + " split, at most "
                + result.getLong(3)
                + " records");
      }
    }
  }
}

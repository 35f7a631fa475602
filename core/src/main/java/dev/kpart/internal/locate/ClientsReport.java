package dev.kpart.internal.locate;

import dev.kpart.Client;
import java.util.List;

/**
 * Some rows of the client table, as a report.
 *
 * @param clients the rows
 */
public record ClientsReport(List<Client> clients) {}

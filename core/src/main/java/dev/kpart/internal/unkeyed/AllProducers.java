package dev.kpart.internal.unkeyed;

import dev.kpart.plan.UnkeyedReport;
import java.util.List;

/**
 * The same traffic from every producer that is modelled.
 *
 * @param producers a report for each
 */
public record AllProducers(List<UnkeyedReport> producers) {}

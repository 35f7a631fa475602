/**
 * Audits records: who placed them, and which keys are split. Start at {@link
 * dev.kpart.audit.Audit}.
 */
@NullMarked
package dev.kpart.audit;

import org.jspecify.annotations.NullMarked;

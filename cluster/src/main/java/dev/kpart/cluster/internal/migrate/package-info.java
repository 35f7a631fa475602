/**
 * Copies a topic to a new partition count. Start reading at {@code Migration}, whose data flows so:
 *
 * <pre>
 * Preflight -&gt; RunStart -&gt; Survey -&gt; Merge -&gt; Copier -&gt; Verifier -&gt; CutOver -&gt; Reports
 * </pre>
 *
 * <p>{@code TargetWriter} writes every record, {@code Transactions} the state and every offset, and
 * {@code Topics} every setting.
 */
@NullMarked
package dev.kpart.cluster.internal.migrate;

import org.jspecify.annotations.NullMarked;

/**
 * The audit: who wrote a topic, what that broke, and how to put it right. {@code Audit} runs the
 * stages in this order, and no stage looks ahead.
 *
 * <ol>
 *   <li>{@code Census} counts the table and samples its pairs of key and partition.
 *   <li>{@code Inference} takes the best {@code Rule} from {@code RuleSearch}, lets {@code
 *       Attribution} remove what that explains, and repeats on the {@code Residue}. With a {@code
 *       Timeline} of which rules are still in use, the result is {@code Writers}.
 *   <li>{@code KeyShapes}, {@code Spellings} and {@code Lookalikes} find one key in other bytes.
 *   <li>{@code Damage} counts split keys' harm: zombies, groups' states, safe offsets.
 *   <li>The {@code Findings} classes put all that into words, for a {@code TopicAudit}.
 * </ol>
 *
 * {@code Copartition} runs the first three on two tables and compares them.
 */
@NullMarked
package dev.kpart.internal.audit;

import org.jspecify.annotations.NullMarked;

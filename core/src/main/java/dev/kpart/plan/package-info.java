/** What-if questions about a topic or a group, and the reports that answer them. */
@NullMarked
package dev.kpart.plan;

import org.jspecify.annotations.NullMarked;

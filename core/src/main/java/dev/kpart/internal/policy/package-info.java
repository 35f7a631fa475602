/** What a team intends for each topic, and whether a topic keeps to it. */
@NullMarked
package dev.kpart.internal.policy;

import org.jspecify.annotations.NullMarked;

/** Why a group is behind: its samples, the judgement of them, the words and the report. */
@NullMarked
package dev.kpart.internal.lag;

import org.jspecify.annotations.NullMarked;

/** Times kpart's commands, as whole processes, beside their peers. */
@NullMarked
package dev.kpart.benchmarks.internal;

import org.jspecify.annotations.NullMarked;

/** The skew and growth analyses, as passes over a key table. */
@NullMarked
package dev.kpart.internal.plan;

import org.jspecify.annotations.NullMarked;

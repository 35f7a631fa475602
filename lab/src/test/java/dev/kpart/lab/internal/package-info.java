/** The views of a live cluster, in a real browser and on a real broker. */
@NullMarked
package dev.kpart.lab.internal;

import org.jspecify.annotations.NullMarked;

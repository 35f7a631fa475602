/** Where a key lands: key types turn text into bytes, and schemes turn bytes into a partition. */
@NullMarked
package dev.kpart;

import org.jspecify.annotations.NullMarked;

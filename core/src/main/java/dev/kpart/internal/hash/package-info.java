/** What schemes are made of. The producers' plug-in compiles it too, as Java 11. */
@NullMarked
package dev.kpart.internal.hash;

import org.jspecify.annotations.NullMarked;

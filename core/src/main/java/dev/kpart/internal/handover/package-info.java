/** The handover protocol. The producers' plug-in compiles it too, as Java 11. */
@NullMarked
package dev.kpart.internal.handover;

import org.jspecify.annotations.NullMarked;

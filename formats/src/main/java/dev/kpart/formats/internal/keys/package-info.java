/** JSON and Avro keys, behind core's interfaces. */
@NullMarked
package dev.kpart.formats.internal.keys;

import org.jspecify.annotations.NullMarked;

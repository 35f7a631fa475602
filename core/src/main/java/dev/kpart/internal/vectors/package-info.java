/** Test vectors for people who port a scheme to another language. */
@NullMarked
package dev.kpart.internal.vectors;

import org.jspecify.annotations.NullMarked;

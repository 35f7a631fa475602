/** Models of where each producer sends records that have no key. */
@NullMarked
package dev.kpart.internal.unkeyed;

import org.jspecify.annotations.NullMarked;

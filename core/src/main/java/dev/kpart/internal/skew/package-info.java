@NullMarked
package dev.kpart.internal.skew;

import org.jspecify.annotations.NullMarked;

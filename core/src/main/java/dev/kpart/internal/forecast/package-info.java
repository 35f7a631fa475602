@NullMarked
package dev.kpart.internal.forecast;

import org.jspecify.annotations.NullMarked;

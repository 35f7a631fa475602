@NullMarked
package dev.kpart.internal.grow;

import org.jspecify.annotations.NullMarked;

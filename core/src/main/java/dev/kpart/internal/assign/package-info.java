@NullMarked
package dev.kpart.internal.assign;

import org.jspecify.annotations.NullMarked;

@NullMarked
package dev.kpart.internal.order;

import org.jspecify.annotations.NullMarked;

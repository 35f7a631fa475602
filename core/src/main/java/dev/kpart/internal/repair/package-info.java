@NullMarked
package dev.kpart.internal.repair;

import org.jspecify.annotations.NullMarked;

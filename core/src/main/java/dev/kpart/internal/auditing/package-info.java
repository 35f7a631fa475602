@NullMarked
package dev.kpart.internal.auditing;

import org.jspecify.annotations.NullMarked;

@NullMarked
package dev.kpart.internal.report;

import org.jspecify.annotations.NullMarked;

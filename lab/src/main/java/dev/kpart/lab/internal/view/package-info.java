/** What each view makes of its form: a call to an analysis, laid out as elements. */
@NullMarked
package dev.kpart.lab.internal.view;

import org.jspecify.annotations.NullMarked;

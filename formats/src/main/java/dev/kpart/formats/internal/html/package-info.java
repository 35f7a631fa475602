/** Reports and charts as element trees, which both the HTML files and the lab's page show. */
@NullMarked
package dev.kpart.formats.internal.html;

import org.jspecify.annotations.NullMarked;

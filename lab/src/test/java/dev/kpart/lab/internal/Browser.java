package dev.kpart.lab.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/**
 * One Chromium and one lab for all tests. After each test the console must be empty. Selectors
 * reach only what is in view, which for the lab is the current view.
 */
final class Browser implements BeforeEachCallback, AfterEachCallback {
  private static final String IN_VIEW =
      "const all = selector => [...document.querySelectorAll(selector)]"
          + ".filter(element => element.checkVisibility());";

  /** Selenium warns that it has no typed DevTools API for this Chromium. None is used. */
  private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

  static {
    SELENIUM.setLevel(Level.SEVERE);
  }

  private record Session(LabServer lab, ChromeDriver driver) implements AutoCloseable {
    @Override
    public void close() {
      driver.quit();
      lab.close();
    }
  }

  private Session session;

  @Override
  public void beforeEach(ExtensionContext context) {
    String chromium = Programs.require("chromium").toString();
    ChromeDriverService service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Programs.require("chromedriver").toFile())
            .build();
    session =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.create(Browser.class))
            .getOrComputeIfAbsent(
                Session.class,
                unused ->
                    new Session(
                        LabServer.start(0, null), new ChromeDriver(service, options(chromium))),
                Session.class);
    width(1280);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (session != null) {
      assertThat(console()).as("console").isEmpty();
    }
  }

  ChromeDriver driver() {
    return session.driver();
  }

  /** Loads the lab afresh at this fragment. */
  void open(String fragment) {
    open(session.lab(), fragment);
  }

  void open(LabServer lab, String fragment) {
    load(lab.address() + fragment);
    settle();
  }

  void load(String address) {
    driver().get("about:blank");
    driver().get(address);
  }

  /** Returns what the console holds and empties it, for a test that expects a failed request. */
  List<LogEntry> console() {
    return driver().manage().logs().get(LogType.BROWSER).getAll();
  }

  /** Presses keys wherever the focus is. */
  void press(CharSequence... keys) {
    new Actions(driver()).sendKeys(keys).perform();
  }

  /** Presses Tab until the focus is on this text. */
  void tabTo(String text) {
    for (int presses = 0; !driver().switchTo().activeElement().getText().equals(text); presses++) {
      assertThat(presses).as("presses of Tab to reach " + text).isLessThan(60);
      press(Keys.TAB);
    }
  }

  void drop(Path... files) {
    Map<String, Object> data =
        Map.of(
            "items",
            List.of(),
            "files",
            Stream.of(files).map(Path::toString).toList(),
            "dragOperationsMask",
            1);
    for (String type : List.of("dragEnter", "dragOver", "drop")) {
      driver()
          .executeCdpCommand(
              "Input.dispatchDragEvent", Map.of("type", type, "x", 700, "y", 200, "data", data));
    }
  }

  /** Presses the view's button for a link, and returns what it copied, or else what it says. */
  String copyLink() {
    script("navigator.clipboard.writeText = async text => { window.copied = text; }");
    find(".share button").click();
    Await.until("the button answers", () -> !String.join("", texts(".share p")).isEmpty());
    return text(".share p").equals("Copied") ? (String) script("return copied") : text(".share p");
  }

  /** Waits until the result has this text. */
  void shows(String expected) {
    Await.until(expected + " shows", () -> texts(".result").toString().contains(expected));
  }

  /** Clicks on what leads to another view of the cluster. */
  void follow(String selector, String expected) {
    find(selector).click();
    shows(expected);
  }

  /** Leaves a picture of the whole page in the module's target/screenshots, for people to judge. */
  void photograph(String name) throws IOException {
    Map<String, Object> picture =
        driver().executeCdpCommand("Page.captureScreenshot", Map.of("captureBeyondViewport", true));
    Path directory = Files.createDirectories(Programs.root().resolve("lab/target/screenshots"));
    Files.write(
        directory.resolve(name + ".png"), Base64.getDecoder().decode((String) picture.get("data")));
  }

  /** Goes to a view by its tab. */
  void visit(String view) {
    find("nav [href^='#" + view + "']").click();
    Await.until(view + " shows", () -> !texts("[data-view=" + view + "] form").isEmpty());
    settle();
  }

  void width(int pixels) {
    driver()
        .executeCdpCommand(
            "Emulation.setDeviceMetricsOverride",
            Map.of("width", pixels, "height", 900, "deviceScaleFactor", 1, "mobile", false));
  }

  WebElement find(String selector) {
    WebElement element = (WebElement) script("return all(arguments[0])[0]", selector);
    assertThat(element).as(selector).isNotNull();
    return element;
  }

  String text(String selector) {
    List<String> texts = texts(selector);
    assertThat(texts).as(selector).isNotEmpty();
    return texts.get(0);
  }

  List<String> texts(String selector) {
    List<?> texts =
        (List<?>)
            script("return all(arguments[0]).map(e => e.innerText ?? e.textContent)", selector);
    return texts.stream().map(text -> text.toString().replaceAll("\\s+", " ").strip()).toList();
  }

  String value(String field) {
    return field(field).getDomProperty("value");
  }

  void click(String selector) {
    find(selector).click();
    settle();
  }

  void type(String field, String text) {
    field(field).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text);
    settle();
  }

  void paste(String field, String text) {
    script(
        "arguments[0].value = arguments[1];"
            + " arguments[0].dispatchEvent(new Event('input', {bubbles: true}))",
        field(field),
        text);
    settle();
  }

  /** Picks an entry that the list must have. */
  void choose(String field, String value) {
    paste(field, value);
    assertThat(value(field)).isEqualTo(value);
  }

  boolean scrollsSideways() {
    return (Boolean)
        script("const page = document.documentElement; return page.scrollWidth > page.clientWidth");
  }

  Object script(String source, Object... arguments) {
    return driver().executeScript(IN_VIEW + source, arguments);
  }

  /** Waits until the view has the answer to what was last typed or pressed. */
  void settle() {
    Await.until(
        "the view has its answer",
        () -> (Boolean) script("return all('.result[aria-busy=false]').length === 1"));
  }

  private WebElement field(String name) {
    return driver().findElement(By.cssSelector(".view:not([hidden]) [name=" + name + "]"));
  }

  private static ChromeOptions options(String chromium) {
    ChromeOptions options = new ChromeOptions().setBinary(chromium);
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    // Chromium refuses to start as root with its sandbox on.
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
    return options;
  }
}

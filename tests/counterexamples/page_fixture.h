// Opens the page of --html in a real browser. A test that includes this defines VERIFY_PROGRAM and TESTS_FOLDER.
#pragma once

#include "cli/verify_fixture.h"

namespace turnstile::cli {

class Page : public Verify {
 protected:
  void SetUp() override {
    Verify::SetUp();
    if (runHere({"sh", "-c", "command -v chromium"}).status != 0) GTEST_SKIP() << "Chromium is not installed";
  }

  // Checks a program of the tests under its bare name, and writes its page.
  [[nodiscard]] ProcessResult check(const fs::path& program, const std::string& options = "") const {
    write(program.filename(), readFile(TESTS_FOLDER / program));
    return verify(program.filename().string() + " --html page.html " + options);
  }

  // Opens the page at that address, runs the script after the page's own, and gives what it says.
  std::string browse(const std::string& fragment, const std::string& script, int width = 1200) {
    write("driven.html", read("page.html") + "<pre id=log></pre><script>" + helpers + script + "</script>");
    const std::string folder = runHere({"pwd"}).output;
    // The sandbox cannot start as root or in most containers.
    const ProcessResult browser =
        runHere({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                 "--disable-component-update", "--password-store=basic", "--no-first-run", "--user-data-dir=profile",
                 "--window-size=" + std::to_string(width) + ",900", "--dump-dom",
                 "file://" + folder.substr(0, folder.size() - 1) + "/driven.html" + fragment});
    const size_t begin = browser.output.rfind("<pre id=\"log\">");
    if (begin == std::string::npos) return browser.errors;
    return browser.output.substr(begin, browser.output.find("</pre>", begin) - begin);
  }

  static void expectAll(const std::string& text, std::initializer_list<const char*> parts) {
    for (const char* part : parts) EXPECT_THAT(text, HasSubstr(part));
  }

 private:
  static constexpr const char* helpers = R"(
const all = (selector) => [...document.querySelectorAll(selector)];
const text = (selector) => all(selector).map((node) => node.textContent).join("|");
const say = (label, value) => document.getElementById("log").append(`${label}=${value};\n`);
const press = (key, shiftKey) => dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey }));
const cells = (name) => all(".buffer").filter((node) => node.querySelector("h3").firstChild.data === name)
  .flatMap((node) => [...node.querySelectorAll(".cells div")]).map((cell) => cell.childNodes[1]?.data).join(" ");
// Steps from the start until the sentence has those words.
const stepTo = (words) => {
  for (press("Home"); !text("#sentence").includes(words) && !document.getElementById("next").disabled;) press("ArrowRight");
  return text("#sentence");
};
addEventListener("error", (event) => say("error", event.message));
)";
};

}  // namespace turnstile::cli

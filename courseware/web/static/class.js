// The instructor's page fetches itself again, and replaces the parts that hold no control.
const notice = document.getElementById("notice");

async function update() {
  const response = await fetch("/");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [shown, fresh] = [document, page].map((each) => each.querySelectorAll("[data-live]"));
  if (shown.length !== fresh.length) return location.reload();
  shown.forEach((part, at) => part.isEqualNode(fresh[at]) || part.replaceWith(fresh[at]));
  notice.textContent = "";
}

while (true) {
  await new Promise((resolve) => setTimeout(resolve, 5000));
  if (document.getElementById("live").checked && !document.hidden) {
    await update().catch(() => (notice.textContent ||= "No connection. This may be out of date."));
  }
}

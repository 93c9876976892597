// The views that are lists. They are small and share most of their code, so they load together.
export { DatabasePage } from "../catalog/DatabasePage";
export { FilesPage } from "../catalog/FilesPage";
export { FunctionsPage } from "../catalog/FunctionsPage";
export { GapsPage } from "../catalog/GapsPage";
export { JobPage } from "../catalog/JobPage";
export { JobsPage } from "../catalog/JobsPage";
export { HistoryPage } from "../history/HistoryPage";
export { FlowPage } from "../home/FlowPage";
export { HomePage } from "../home/HomePage";
export { UploadPage } from "../home/UploadPage";
export { ImpactPage } from "../impact/ImpactPage";
export { RoutinesPage } from "../catalog/RoutinesPage";
export { OrderPage } from "../order/OrderPage";
export { RacesPage } from "../order/RacesPage";
export { TaggedPage } from "../tags/TaggedPage";
export { TagsPage } from "../tags/TagsPage";
export { UnusedPage } from "../unused/UnusedPage";

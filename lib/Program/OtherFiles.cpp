// What the rest of a repository may do to a launch: instantiate it again, link
// it to another definition, or tie its kernel to a shape.

#include "Program/Mentions.h"
#include "Program/Program.h"
#include "Program/UnparsedWords.h"
#include "Program/UnseenRivals.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Regex.h"

namespace launchfix {

/// Whether the word at At may read or change a kernel's node in a graph, and
/// leave it the shape that it was captured with.
static bool reworksNode(llvm::ArrayRef<Token> Tokens, size_t At) {
  // A macro may paste the prefix on, and the driver finds a call by its name.
  static const llvm::Regex OnNode(
      "^\"?cu(da)?Graph(KernelNode|NodeGetParams)[_[:alnum:]]*\"?$|"
      "^(Graph)?(KernelNode(GetParams|SetAttribute|CopyAttributes)|"
      "NodeGetParams)$");
  const llvm::StringRef Name = Tokens[At].Text;
  if (!Name.contains("Node") || !OnNode.match(Name) ||
      Name.contains("SetParams") || Name.contains("GetAttribute"))
    return false;
  if (At + 2 >= Tokens.size() || Tokens[At + 1] != "(")
    return !Name.contains("NodePort");
  // In a prototype, a type is followed by a name or by the next parameter.
  if (At + 3 < Tokens.size() &&
      llvm::is_contained(
          {"cudaGraphNode_t", "cudaGraphDeviceNode_t", "CUgraphNode", "const"},
          Tokens[At + 2].Text) &&
      (Tokens[At + 3].Is == Token::Word || Tokens[At + 3] == ","))
    return false;
  static const llvm::Regex AboutSpeed(
      "^(cuda(Launch|KernelNode)Attribute(Priority|AccessPolicyWindow)|"
      "CU_(LAUNCH|KERNEL_NODE)_ATTRIBUTE_(PRIORITY|ACCESS_POLICY_WINDOW))$");
  const llvm::ArrayRef<Token> Call =
      Tokens.take_front(closingBracket(Tokens, At + 1)).drop_front(At);
  for (size_t In = 2; In + 1 < Call.size(); ++In)
    if (Call[In - 1] == "," && Call[In + 1] == "," &&
        AboutSpeed.match(Call[In].Text))
      return false;
  return true;
}

/// A launch that is captured into a graph can be given other arguments, or
/// clusters, under the shape that was chosen without them.
static Objection findGraphReader(Repository &Files, const Unit &Launcher) {
  for (llvm::StringRef Part : {"KernelNode", "NodeGetParams"})
    for (const std::string &File : Files.containing(Part)) {
      if (Files.isIgnored(File) ||
          (!isCode(File) && !llvm::StringRef(File).ends_with(".py")))
        continue;
      const llvm::ArrayRef<Token> Tokens = Files.tokensOf(File);
      for (auto [At, T] : llvm::enumerate(Tokens))
        if (reworksNode(Tokens, At) &&
            !areSeparatePrograms(Files, Launcher.MainFile, File, T.Text))
          return Refusal{"this could read the launch back from a graph, and "
                         "run its shape with other arguments or attributes",
                         Files.placeOf(File, T)};
    }
  return std::nullopt;
}

Objection Program::checkOtherFiles(const Span &Place) {
  if (Objection Unseen = findUnseenInstance(Place))
    return Unseen;
  for (const Launch *L : WrittenLaunch(launchAt(Place))) {
    if (Objection Clash = findHelperNamesake(Files, *L->In))
      return Clash;
    if (Objection Reader = findGraphReader(AllFiles, *L->In))
      return Reader;
    if (Objection Caller = findUnseenCaller(*L))
      return Caller;
    const Function *Kernel = kernelOf(*L);
    if (!Kernel)
      continue;
    for (const Unit *In : {L->In, &unitOf(*Kernel)})
      if (Objection Flag = findUnfollowedFlag(*In, L->Site->Where))
        return Flag;
    const Function &Declared =
        *Units.at(L->In->MainFile).Functions.at(L->Site->Callee);
    if (Declared.Tie || Kernel->Tie)
      return Declared.Tie ? Declared.Tie : Kernel->Tie;
    if (Objection Tie = findClusterSetting(*Kernel))
      return Tie;
    if (Objection Rival = findRivalDefinition(*L))
      return Rival;
  }
  return std::nullopt;
}

/// Most files that include a header never use a given macro of it, and parsing
/// them all would take minutes.
bool Program::mayInstantiate(const std::string &Root, const Span &Place) {
  if (launchAt(Place).empty() || !launchAt(Place).front()->Site->IsInMacro)
    return true;
  const LaunchSite &Site = *launchAt(Place).front()->Site;
  const std::string &Macro = Site.SharedThrough;
  std::set<std::string> Closure = AllFiles.includedBy(Root);
  Closure.insert(Root);
  for (const std::string &File : AllFiles.mentioning(Macro))
    if (Closure.count(File) &&
        (File != Site.Chevrons.File ||
         llvm::count(AllFiles.tokensOf(File), Macro) > 1))
      return true;
  return Pasted.candidatesFor(Macro).count(Root) &&
         !Pasted.usesUnder(Root, Macro).empty();
}

Objection Program::findUnseenInstance(const Span &Place) {
  std::set<std::string> Through;
  bool IsGeneric = false;
  for (const Launch *L : WrittenLaunch(launchAt(Place))) {
    if (!L->Site->SharedThrough.empty())
      Through.insert(L->Site->SharedThrough);
    IsGeneric |= !Through.empty() || (kernelOf(*L) && kernelOf(*L)->IsTemplate);
  }

  // A build may compile any source as CUDA. Few include a .cu file, so those
  // that git ignores are searched only where they could add an instance.
  Repository &Searched =
      IsGeneric || !isCudaSource(Place.File) ? AllFiles : Files;
  std::vector<std::string> Mains;
  for (const std::string &Root : Searched.rootsOf(Place.File)) {
    if (Root == Place.File || !mayInstantiate(Root, Place))
      continue;
    if (kindOf(Root) == FileKind::Source)
      Mains.push_back(Root);
    else if (!isCode(Root) && IsGeneric)
      return Refusal{"this file includes the launch and may use it with other "
                     "values, and it cannot be analysed",
                     {intern(Root)}};
  }
  if (Objection Unread = loadAllOrRefuse(Mains))
    return Unread;

  // The other builds are parsed only of the files that have an instance.
  std::set<std::string> WithInstance;
  for (const Launch *L : launchAt(Place))
    WithInstance.insert(L->In->MainFile);
  llvm::append_range(Mains, WithInstance);
  for (const std::string &Main : Mains) {
    const Unit &In = unitNamed(Main);
    const std::set<std::string> Names = withWrappers(AllFiles, In, Through);
    if (Objection Lost = findLostUse(In, Names, Place))
      return Lost;
    if (WithInstance.count(Main))
      continue;
    for (const std::string &Name : Names) {
      if (Objection Use = findSkippedUse(AllFiles, In, Name, Place.File))
        return Use;
      if (llvm::binary_search(In.Macros, Name))
        if (Objection Use = findUseInArgument(AllFiles, In, Name))
          return Use;
    }
  }
  return std::nullopt;
}

/// `resolve` takes the nearest definition. That serves a finding, but a proof
/// has to hold for whichever is linked.
Objection Program::findRivalDefinition(const Launch &L) {
  llvm::SetVector<std::pair<const Unit *, llvm::StringRef>> Calls;
  Calls.insert({L.In, L.Site->Callee});
  for (size_t Next = 0; Next < Calls.size(); ++Next) {
    auto [From, Key] = Calls[Next];
    const Function &Taken = resolve(*From, Key);
    if (!Taken.HasBody)
      continue;
    if (&unitOf(Taken) != From)
      if (Objection Rival = findUnseenRival(*this, Pasted, *From, Taken))
        return Rival;
    if (&unitOf(Taken) != From)
      for (const Function *Rival : Definitions.lookup(Key))
        if (Rival->Where != Taken.Where &&
            !areSeparatePrograms(Files, From->MainFile, Rival->Where.File.str(),
                                 Taken.Name))
          return Refusal{"the program could be linked with this '" +
                             Taken.Name +
                             "' instead; give the two different names",
                         Rival->Where};
    forEachNode(Taken.Body, [&](const Node &N) {
      if (N.Is == Op::Call)
        Calls.insert({&unitOf(Taken), N.Text});
    });
  }
  return std::nullopt;
}

/// Whether the arguments of a call that sets an attribute show that it is not
/// the size of a cluster, or that this is only the function's prototype.
static bool leavesGridFree(llvm::ArrayRef<Token> Arguments) {
  for (auto [At, T] : llvm::enumerate(Arguments)) {
    bool IsType = T == "cudaFuncAttribute" || T == "CUfunction_attribute";
    if (T.Text.contains_insensitive("SharedMemory") ||
        T.Text.contains("_SHARED_") || T.Text.contains("NonPortableCluster") ||
        (IsType && At + 1 < Arguments.size() && Arguments[At + 1] != ")"))
      return !llvm::is_contained(Arguments, "?");
  }
  return false;
}

Objection Program::findClusterSetting(const Function &Kernel) {
  for (llvm::StringRef Setter :
       {"cudaFuncSetAttribute", "cudaKernelSetAttributeForDevice",
        "cuFuncSetAttribute", "cuKernelSetAttribute", "FuncSetAttribute"})
    for (const std::string &File : Files.mentioning(Setter)) {
      llvm::ArrayRef<Token> Tokens = Files.tokensOf(File);
      for (auto [At, T] : llvm::enumerate(Tokens)) {
        if (T != Setter)
          continue;
        // As in `GPU(FuncSetAttribute)(...)`.
        const size_t Open =
            At + 1 + (At + 2 < Tokens.size() && Tokens[At + 1] == ")");
        if (leavesGridFree(
                Tokens.take_front(closingBracket(Tokens, Open)).drop_front(At)))
          continue;
        // A kernel that is only ever launched cannot reach the call.
        if (usesOf(Kernel))
          return std::nullopt;
        return Refusal{"this may require the grid of '" + Kernel.Name +
                           "' to be whole clusters",
                       Files.placeOf(File, T)};
      }
    }
  return std::nullopt;
}

} // namespace launchfix
